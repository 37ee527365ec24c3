package cuzk4j.r1cs.synthesis;

/** What gadgets take and give: one number, or a string of bits. */
public sealed interface Signal permits Wire, Bits {}
