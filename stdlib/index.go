package stdlib

import "github.com/weir-epl/weir/vm/plugin"

var files = []file{
	{"OutOfBand.mon", "com.apama.oob", "ReceiverConnected ReceiverDisconnected"},
}

// vendorFiles gives the file of ours that stands for each of the vendor's, or nothing where none is needed.
var vendorFiles = map[string]string{}

var plugins = map[string]func(*plugin.Plugin) *plugin.Plugin{}
