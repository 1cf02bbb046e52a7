"""The Predict workspace: n-grams, Elman nets and RCC on a stream of categories."""
