package main

import "math/rand/v2"

// generateText returns the same text on every call. Its words are as unevenly common as a language's, so
// that it compresses like prose.
func generateText(size int) []byte {
	const vocabulary, wordsPerLine = 20_000, 12
	random := rand.New(rand.NewPCG(1, 2))
	words := make([][]byte, vocabulary)
	for i := range words {
		for range 2 + random.IntN(8) {
			words[i] = append(words[i], byte('a'+random.IntN(26)))
		}
	}
	rank := rand.NewZipf(random, 1.1, 2, vocabulary-1)
	var text []byte
	for len(text) < size {
		for range wordsPerLine {
			text = append(append(text, words[rank.Uint64()]...), ' ')
		}
		text[len(text)-1] = '\n'
	}
	return text[:size]
}
