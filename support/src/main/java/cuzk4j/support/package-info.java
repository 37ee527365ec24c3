/**
 * Small jobs that every module has, each done in one way: {@link cuzk4j.support.Text} makes text safe to print, {@link
 * cuzk4j.support.IoText} says why a file failed, {@link cuzk4j.support.CacheDirectory} finds the user's cache, {@link
 * cuzk4j.support.PendingFile} writes a file whole or not at all, {@link cuzk4j.support.ParallelLoop} shares a loop among
 * threads, and {@link cuzk4j.support.TimeSource} lets time pass. None knows about proofs.
 */
package cuzk4j.support;
