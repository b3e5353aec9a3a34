package trace

// FileWords does at once what many queries would lead to.
func (ix *Index) FileWords() { ix.fileWords() }
