# A Makefile that expects the classic CUDA_HOME:
#   condacuda run --env cuda12 -- make
CUDA_HOME ?= /usr/local/cuda
VPATH = ../vector_add

vector_add: main.o kernel.o
	$(CXX) -o $@ $^ -L$(CUDA_HOME)/lib64 -lcudart $(LDFLAGS)

%.o: %.cpp
	$(CXX) -I$(CUDA_HOME)/include $(CXXFLAGS) -c -o $@ $<

%.o: %.cu
	$(CUDA_HOME)/bin/nvcc -c -o $@ $<
