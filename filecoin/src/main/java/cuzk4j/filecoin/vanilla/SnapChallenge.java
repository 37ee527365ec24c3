package cuzk4j.filecoin.vanilla;

/** One node in the old tree R, the new tree D (at its full height) and the new tree R. */
public record SnapChallenge(MerklePath oldReplica, MerklePath data, MerklePath newReplica) {}
