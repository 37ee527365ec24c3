/** SnapDeals: new data in a sealed sector. Start at {@link cuzk4j.filecoin.snap.SnapScheme}. */
package cuzk4j.filecoin.snap;
