package cuzk4j.filecoin.vanilla;

import java.util.List;

/**
 * What PoRep opens for one challenged node.
 *
 * @param data the node in tree D
 * @param replica the node in tree R
 * @param column the node's own column; the circuit computes its labels, and reads only its path
 * @param parents the DRG parents' columns, then the expander parents'
 */
public record PorepChallenge(long node, MerklePath data, MerklePath replica, Column column, List<Column> parents) {}
