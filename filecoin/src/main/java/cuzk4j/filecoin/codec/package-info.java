/** Reads and writes the encodings of vanilla proofs. Start at {@link cuzk4j.filecoin.codec.BincodeReader}. */
package cuzk4j.filecoin.codec;
