"""Next-category prediction: n-grams, Elman nets and Recurrent Cascade Correlation."""
