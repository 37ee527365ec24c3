# Builds the kernels for the host's processor, behind a stand-in for libcuda: make -C cuda/src/test/emulator
KERNELS = ../../main/resources/cuzk4j/cuda/kernels
PROBES = ../resources/cuzk4j/cuda/kernels
OUT = ../../../target/emulator
CXXFLAGS = -std=c++17 -O2 -fPIC -fvisibility=hidden -fno-strict-aliasing -I$(KERNELS)

vpath %.cu $(KERNELS) $(PROBES)
OBJECTS = $(patsubst %,$(OUT)/%.o,$(basename $(notdir $(wildcard $(KERNELS)/*.cu $(PROBES)/*.cu *.cpp))))

$(OUT)/libcuda.so: $(OBJECTS)
	$(CXX) -shared -o $@ $^ -ldl

$(OUT)/%.o: %.cu | $(OUT)
	$(CXX) $(CXXFLAGS) -MMD -include device.cuh -x c++ -c -o $@ $<

$(OUT)/%.o: %.cpp | $(OUT)
	$(CXX) $(CXXFLAGS) -MMD -c -o $@ $<

$(OUT):
	mkdir -p $@

-include $(OBJECTS:.o=.d)
