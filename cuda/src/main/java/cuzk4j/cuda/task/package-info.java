/** Work for a card as short steps, and the scratch memory that they use. Start at {@link cuzk4j.cuda.task.Script}. */
package cuzk4j.cuda.task;
