/** WindowPoSt and WinningPoSt. Start at {@link cuzk4j.filecoin.post.PostScheme}. */
package cuzk4j.filecoin.post;
