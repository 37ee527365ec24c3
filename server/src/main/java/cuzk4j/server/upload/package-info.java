/** Bounds the memory that arriving requests take. Start at {@link cuzk4j.server.upload.UploadGate}. */
package cuzk4j.server.upload;
