// Package stdlib is EPL's standard library: the com.apama packages as EPL source, and the plug-ins under them.
// A correlator loads a file (see File) when a program first names one of its types.
//
// The library asks its plugin.Host for these services. Each can be left out.
//
//	name                 value            without it
//	ComponentService     Component        named "correlator", with no port and no properties
//	StatusService        StatusReporter   every counter reads as zero
//	LoggingService       LogController    the actions of com.apama.correlator.Logging throw
//	ConnectionService    Connector        attaching to another correlator throws
//	StartupService       func()           ConnectivityPlugins.onApplicationInitialized has nobody to tell
//	UserStatusService    *UserStatus      only EPL can read the values
//	DataViewService      *DataViews       only EPL can read the tables
//	HTTPClientService    *HTTPCalls       making an HTTP request throws
//
// The zero UserStatus and DataViews are ready to register, and any goroutine can read them:
// UserStatus.All, DataViews.Names and DataViews.Table.
package stdlib
