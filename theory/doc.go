// Package theory holds closed forms and bounds: pure functions of moments and
// sizes, with no input, output or randomness. It shares no code with the
// measurements that it is compared to.
//
// The sources are Couillet, Cinar, Gaussier and Imran, "Word Representations
// Concentrate and This is Good News!" (CoNLL 2020), and Arora, Khodak, Saunshi
// and Vodrahalli, "A Compressed Sensing View of Unsupervised Text Embeddings,
// Bag-of-n-Grams, and LSTMs" (2018). "The paper" is the first of these.
package theory
