package cuzk4j.cuda.prepare;

import cuzk4j.cuda.TestCard;
import cuzk4j.groth16.contract.ArithmeticContract;
import cuzk4j.groth16.prepare.PointArithmetic;
import cuzk4j.groth16.prepare.Tile;

class CudaArithmeticTest extends ArithmeticContract {
    @Override
    protected PointArithmetic open(int logDomain) {
        TestCard.require();
        return new CudaArithmetic(0, logDomain, Math.max(1, (1 << Tile.logPoints(logDomain)) / 30));
    }
}
