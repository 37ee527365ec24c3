package cuzk4j.groth16.prepare;

import cuzk4j.groth16.contract.ArithmeticContract;
import cuzk4j.math.Workers;

class CpuArithmeticTest extends ArithmeticContract {
    @Override
    protected PointArithmetic open(int logDomain) {
        return new CpuArithmetic(Workers.common());
    }
}
