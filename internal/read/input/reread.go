package input

// Rereads tells the checks whether they may make a second pass.
func (s *shard) Rereads() bool { return CanRescan(s) }

// Rereads tells the checks whether they may make a second pass.
func (t *tagged) Rereads() bool { return CanRescan(t) }
