BUILD ?= build
CFLAGS ?= -O2 -g
LUA_CFLAGS := $(shell pkg-config --cflags lua5.4)
ALL_CFLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -fPIC -fvisibility=hidden -fno-math-errno \
	-Iruntime -I/usr/include/suitesparse $(LUA_CFLAGS) -MMD -MP $(CFLAGS)
LIBS = -lsundials_cvode -lsundials_nvecserial -lsundials_sunlinsolklu -lsundials_sunmatrixsparse -lklu -lm

SOURCES := $(filter-out runtime/cli/%,$(sort $(wildcard runtime/*/*.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o)

# Each *_kernel.c is compiled a second time for AVX2 and FMA; the CPU chooses at load time.
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
ALL_CFLAGS += -DORR_HAS_AVX2_KERNELS
OBJECTS += $(patsubst %.c,$(BUILD)/obj/%.avx2.o,$(filter %_kernel.c,$(SOURCES)))
endif

MODULE = $(BUILD)/lib/lua/5.4/orrery/core.so

all: $(MODULE)

$(BUILD)/obj/%.avx2.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -DORR_AVX2_KERNEL -march=x86-64-v3 -ffp-contract=fast -c $< -o $@

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(MODULE): $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) $^ $(LIBS) -o $@

-include $(OBJECTS:.o=.d)
