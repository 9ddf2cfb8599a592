// Loads, stores and shuffles.
#include <bit>

#include "jit/machine/x86_machine.h"

namespace isograd::jit::x86 {
namespace {

constexpr int kBlock = 16;

size_t size_class(int bytes) { return std::countr_zero(static_cast<unsigned>(bytes)); }

}  // namespace

// Takes the pieces that fill one block.
Vector X86Machine::load_block(std::span<const Piece>& pieces) {
  constexpr std::array kInserts = {Id::kIdVpinsrb, Id::kIdVpinsrw, Id::kIdVpinsrd, Id::kIdVpinsrq};
  Vector block = constant(DType::kI32, 0);
  for (int filled = 0; filled < kBlock && !pieces.empty(); pieces = pieces.subspan(1)) {
    const int bytes = pieces[0].bytes;
    const Field from = memory(pieces[0].address, bytes);
    if (filled == 0 && bytes >= 4) {
      block = to_vector(bytes == 4 ? Id::kIdVmovd : Id::kIdVmovq, {from}, kBlock);
    } else {
      block = to_vector(kInserts[size_class(bytes)], {reg(block, kBlock), from, immediate(filled / bytes)}, kBlock);
    }
    filled += bytes;
  }
  return block;
}

Vector X86Machine::load(std::span<const Piece> pieces) {
  int filled = std::max(pieces[0].bytes, kBlock);
  Vector result;
  if (pieces[0].bytes >= kBlock) {
    result = to_vector(Id::kIdVmovups, {memory(pieces[0].address, filled)}, filled);
    pieces = pieces.subspan(1);
  } else {
    result = load_block(pieces);
  }
  for (; !pieces.empty(); filled += kBlock) {
    Field block;
    if (pieces[0].bytes == kBlock) {
      block = memory(pieces[0].address, kBlock);
      pieces = pieces.subspan(1);
    } else {
      block = reg(load_block(pieces), kBlock);
    }
    result = to_vector(is_avx512() ? Id::kIdVinsertf32x4 : Id::kIdVinsertf128,
                       {reg(result), block, immediate(filled / kBlock)});
  }
  return result;
}

Vector X86Machine::load_each(int count, int bytes, const std::function<Address(int)>& address_of) {
  Vector result;
  for (int first = 0; first < count; first += kBlock / bytes) {
    const Vector block = Machine::load_each(std::min(kBlock / bytes, count - first), bytes,
                                            [&](int i) { return address_of(first + i); });
    result = first == 0 ? block
                        : to_vector(is_avx512() ? Id::kIdVinsertf32x4 : Id::kIdVinsertf128,
                                    {reg(result), reg(block, kBlock), immediate(first * bytes / kBlock)});
  }
  return result;
}

std::array<Vector, 2> X86Machine::load_with_next(std::span<const Piece> blocks) {
  if (blocks.size() != 4) return Machine::load_with_next(blocks);
  const auto pairs_from = [&](size_t i) {
    const Vector lower = load(blocks[i].address, 2 * kBlock);
    return to_vector(Id::kIdVinsertf64x4, {reg(lower), memory(blocks[i + 1].address, 2 * kBlock), immediate(1)});
  };
  constexpr int kEvenBlocks = 0b10'00'10'00;
  constexpr int kOddBlocks = 0b11'01'11'01;
  const Vector lower = pairs_from(0);
  const Vector upper = pairs_from(2);
  return {to_vector(Id::kIdVshuff32x4, {reg(lower), reg(upper), immediate(kEvenBlocks)}),
          to_vector(Id::kIdVshuff32x4, {reg(lower), reg(upper), immediate(kOddBlocks)})};
}

void X86Machine::store(std::span<const Piece> pieces, Vector value) {
  constexpr std::array kExtracts = {Id::kIdVpextrb, Id::kIdVpextrw, Id::kIdVpextrd, Id::kIdVpextrq};
  Vector block = value;
  int done = 0;
  for (const auto& [address, bytes] : pieces) {
    if (done > 0 && done % kBlock == 0) {
      block = to_vector(is_avx512() ? Id::kIdVextractf32x4 : Id::kIdVextractf128,
                        {reg(value), immediate(done / kBlock)}, kBlock);
    }
    const Field to = memory(address, bytes);
    if (bytes >= kBlock) {
      perform(Id::kIdVmovups, {to, reg(block, bytes)});
    } else if (bytes >= 4 && done % kBlock == 0) {
      perform(bytes == 4 ? Id::kIdVmovd : Id::kIdVmovq, {to, reg(block, kBlock)});
    } else {
      perform(kExtracts[size_class(bytes)], {to, reg(block, kBlock), immediate(done % kBlock / bytes)});
    }
    done += bytes;
  }
}

Vector X86Machine::broadcast(Piece from) {
  constexpr std::array kBroadcasts = {Id::kIdVpbroadcastb, Id::kIdVpbroadcastw, Id::kIdVbroadcastss,
                                      Id::kIdVbroadcastsd};
  return to_vector(kBroadcasts[size_class(from.bytes)], {memory(from.address, from.bytes)});
}

Vector X86Machine::broadcast(Word value) {
  return to_vector(Id::kIdVpbroadcastq, {reg(to_vector(Id::kIdVmovq, {reg(value)}, kBlock), kBlock)});
}

void X86Machine::prefetch(Address address) { perform(Id::kIdPrefetcht0, {memory(address, 0)}); }

void X86Machine::prefetch_for_later(Address address) { perform(Id::kIdPrefetcht1, {memory(address, 0)}); }

void X86Machine::assign(Vector to, Vector from) {
  perform(kMove, {reg(to), reg_or_memory(from)}, Instruction::Effect::kSets);
}

Vector X86Machine::unpack(DType type, Vector packed) {
  const Id byte = type == DType::kI8 ? Id::kIdVpmovsxbd : Id::kIdVpmovzxbd;
  const Id word = type == DType::kI16 ? Id::kIdVpmovsxwd : Id::kIdVpmovzxwd;
  return to_vector(byte_size(type) == 1 ? byte : word, {reg(packed, vector_bytes() / 4 * byte_size(type))});
}

Vector X86Machine::pack(DType type, Vector lanes) {
  const bool is_byte = byte_size(type) == 1;
  if (is_avx512()) return to_vector(is_byte ? Id::kIdVpmovdb : Id::kIdVpmovdw, {reg(lanes)}, is_byte ? 16 : 32);
  // Bring the low bytes to the front of each block, then join the two fronts.
  const Vector fronts = binary(Id::kIdVpshufb, lanes, constant(DType::kI64, is_byte ? 0x0c080400 : 0x0d0c090805040100));
  return to_vector(is_byte ? Id::kIdVpunpckldq : Id::kIdVpunpcklqdq,
                   {reg(fronts, kBlock), reg(upper_half(fronts), kBlock)}, kBlock);
}

Vector X86Machine::swap_neighbours(Vector value, int bytes) {
  constexpr int kSwapSingles = 0b10'11'00'01;
  constexpr int kSwapPairs = 0b01'00'11'10;
  if (bytes < kBlock)
    return to_vector(Id::kIdVpermilps, {reg(value), immediate(bytes == 4 ? kSwapSingles : kSwapPairs)});
  if (!is_avx512()) return to_vector(Id::kIdVperm2f128, {reg(value), reg(value), immediate(1)});
  return to_vector(Id::kIdVshuff32x4, {reg(value), reg(value), immediate(bytes == kBlock ? kSwapSingles : kSwapPairs)});
}

Vector X86Machine::permute(Vector a, const Words& words) {
  return binary(Id::kIdVpermps, constant(DType::kI32, words), a);
}

Vector X86Machine::permute_pair(Vector a, Vector b, const Words& words) {
  if (!is_avx512()) return Machine::permute_pair(a, b, words);
  const Vector result = copy(constant(DType::kI32, words));
  perform(Id::kIdVpermi2ps, {reg(result), reg(a), reg_or_memory(b)}, Instruction::Effect::kChanges);
  return result;
}

Vector X86Machine::interleave(Vector a, Vector b, int element_bytes, bool upper) {
  if (element_bytes == 4) return binary(upper ? Id::kIdVunpckhps : Id::kIdVunpcklps, a, b);
  return binary(upper ? Id::kIdVunpckhpd : Id::kIdVunpcklpd, a, b);
}

Vector X86Machine::upper_half(Vector value) {
  return to_vector(is_avx512() ? Id::kIdVextractf32x8 : Id::kIdVextractf128, {reg(value), immediate(1)},
                   vector_bytes() / 2);
}

Vector X86Machine::join_halves(Vector lower, Vector upper) {
  return to_vector(is_avx512() ? Id::kIdVinsertf32x8 : Id::kIdVinsertf128,
                   {reg(lower), reg(upper, vector_bytes() / 2), immediate(1)});
}

}  // namespace isograd::jit::x86
