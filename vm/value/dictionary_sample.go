package value

// ValueNear returns the value that is stored at about the given share, from 0 up to 1, of the way through a
// dictionary that is not empty. Unlike All, it does not put the entries in order.
func (d *Dictionary) ValueNear(share float64) Value {
	i := int(share * float64(len(d.entries)))
	for d.entries[i].isHole() {
		i = (i + 1) % len(d.entries)
	}
	return d.entries[i].value
}
