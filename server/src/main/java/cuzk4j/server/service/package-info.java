/** The gRPC methods. Start at {@link cuzk4j.server.service.ProvingService}. */
package cuzk4j.server.service;
