package heap

// Prepare does now the work that some later Find would have to, so that none reads the file.
func (d *Directory) Prepare() {
	d.index()
	d.blocksRead.Store(fewBlocks + 1)
}
