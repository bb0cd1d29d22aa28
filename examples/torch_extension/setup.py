# condacuda run --provision --with torch -- pip install --no-build-isolation .
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="squared",
    version="1.0",
    py_modules=[],
    ext_modules=[CUDAExtension("squared", ["squared.cu"])],
    cmdclass={"build_ext": BuildExtension},
)
