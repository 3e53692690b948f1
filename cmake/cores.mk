# The presets have make read this first, so that it uses every core as Ninja does. A -j on the
# command line or CMAKE_BUILD_PARALLEL_LEVEL still decides.
ifeq ($(MAKELEVEL)$(CMAKE_BUILD_PARALLEL_LEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
