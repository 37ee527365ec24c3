/** The daemon from outside: gRPC, HTTP status, metrics and configuration. */
package cuzk4j.server;
