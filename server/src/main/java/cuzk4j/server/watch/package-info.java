/** What an operator sees: metrics, the status JSON and page, the timeline, the trace and saved failures. */
package cuzk4j.server.watch;
