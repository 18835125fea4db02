package stdlib

import "github.com/weir-epl/weir/vm/plugin"

// files says what each EPL file defines, so that none is parsed before it is needed.
var files = []file{
	{"AnyExtractor.mon", "com.apama.util", "AnyExtractor"},
	{"AutomaticStart.mon", "com.apama.connectivity", "ApplicationInitialized ApplicationInitializedTransports"},
	{"Base64.mon", "com.apama.util", "Base64"},
	{"ConnectivityPlugins.mon", "com.softwareag.connectivity", "Direction Chain ConnectivityPlugins"},
	{"DataView.mon", "com.apama.dataview", `
		DataViewAddDefinition DataViewDefinition DataViewDeleteDefinition DataViewDefinitionDeleted
		DataViewGetFieldLookup DataViewFieldLookup DataViewAddItem DataViewAddOrUpdateItem DataViewItem
		DataViewUpdateItem DataViewUpdateItemDelta DataViewDeleteItem DataViewItemDeleted
		DataViewDeleteAllItems DataViewAllItemsDeleted DataViewException DataViewItemException _View
		DataViewService`},
	{"Functional.mon", "com.apama.functional", "_Values _Mean Fn Functional"},
	{"HttpClient.mon", "com.softwareag.connectivity.httpclient", `
		RequestType HttpOptions Response _Answer Request HttpTransport _Closer`},
	{"JSON.mon", "com.apama.json", "JSONPlugin"},
	{"Management.mon", "com.apama.correlator", "UserStatusChanged Component Logging EngineStatus"},
	{"MemoryStore.mon", "com.apama.memorystore", "Finished RowChanged Schema Row Iterator Table Store Storage"},
	{"OutOfBand.mon", "com.apama.oob", `
		SenderConnected SenderDisconnected ReceiverConnected ReceiverDisconnected`},
	{"Partial.mon", "com.apama.functional", "Partial __Util Generator _Source"},
	{"Scenario.mon", "com.apama.scenario", "Scenario ScenarioUnloaded Create Created Update InstanceDied Deleted"},
	{"TimeFormat.mon", "com.apama.correlator.timeformat", "CompiledPattern TimeFormat"},
}

// vendorFiles gives the file of ours that stands for each of the vendor's, or nothing where none is needed. The
// names are in lower case, since projects written on Windows spell them freely.
var vendorFiles = map[string]string{
	"anyextractor.mon":                      "AnyExtractor.mon",
	"automaticonapplicationinitialized.mon": "AutomaticStart.mon",
	"base64.mon":                            "Base64.mon",
	"connectivityplugins.mon":               "ConnectivityPlugins.mon",
	"connectivitypluginscontrol.mon":        "",
	"dataviewservice_impl_dict.mon":         "DataView.mon",
	"dataviewservice_interface.mon":         "DataView.mon",
	"functional.mon":                        "Functional.mon",
	"httpclientevents.mon":                  "HttpClient.mon",
	"jsonplugin.mon":                        "JSON.mon",
	"management.mon":                        "Management.mon",
	"managementimpl.mon":                    "",
	"memorystore.mon":                       "MemoryStore.mon",
	"memorystorescenarioimpl.mon":           "",
	"outofbandconnections.mon":              "OutOfBand.mon",
	"scenariodeletersupport.mon":            "",
	"scenarioservice.mon":                   "Scenario.mon",
	"timeformatevents.mon":                  "TimeFormat.mon",
}

var plugins = map[string]func(*plugin.Plugin) *plugin.Plugin{
	"AnyExtractorPlugin": anyExtractorPlugin,
	"Base64Plugin":       base64Plugin,
	"ConnectivityPlugin": connectivityPlugin,
	"HTTPClientPlugin":   httpClientPlugin,
	"JSONPlugin":         jsonPlugin,
	"ManagementPlugin":   managementPlugin,
	"DataViewPlugin":     dataViewPlugin,
	"MemoryStorePlugin":  memoryStorePlugin,
	"TimeFormatPlugin":   timeFormatPlugin,
}
