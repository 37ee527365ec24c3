package cuzk4j.groth16.params;

/** Where a proving key's bases, the structured reference string, come from. Equal sources give equal bases. */
public sealed interface SrsSource permits ParameterFile, SeededSrs {}
