package cuzk4j.groth16.backend;

/**
 * A back end at one moment.
 *
 * @param kind "cuda" or "cpu"
 * @param reservedBytes the part of the device's memory that this back end holds
 * @param busyNanos how long the device has worked so far
 */
public record BackendInfo(
        String kind, int ordinal, String name, long totalBytes, long freeBytes, long reservedBytes, long busyNanos) {}
