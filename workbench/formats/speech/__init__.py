"""The formats of fieldwork and of transcribed speech."""
