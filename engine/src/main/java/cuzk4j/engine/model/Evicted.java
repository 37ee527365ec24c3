package cuzk4j.engine.model;

/** The answer to an eviction; the bytes are those of all cards and of the host together. */
public record Evicted(boolean wasLoaded, long freedBytes) {}
