#include "host/posix/perf_ring.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

namespace fprofdoctor::host {

namespace {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::atomic<std::size_t> bytes_in_rings = 0;
std::atomic<rlim_t> open_events = 0;

rlimit limit_of(int resource) {
  rlimit limit{};
  getrlimit(static_cast<decltype(RLIMIT_NOFILE)>(resource), &limit);
  return limit;
}

/// Without those that are kept for /proc and for the files of code, no sample would get a name.
bool has_spare_descriptor() {
  constexpr rlim_t kept = 640;
  const rlim_t most = limit_of(RLIMIT_NOFILE).rlim_cur;
  return open_events < most - std::min(kept, most / 4 * 3);
}

void close_event(int descriptor) {
  if (descriptor < 0) return;
  close(descriptor);
  --open_events;
}

int open_event(pid_t thread, perf_event_attr event) {
  if (!has_spare_descriptor()) return -1;
  event.type = PERF_TYPE_SOFTWARE;
  event.size = sizeof event;
  event.exclude_hv = 1;
  const auto descriptor = static_cast<int>(syscall(SYS_perf_event_open, &event, thread, -1, -1, 0));
  if (descriptor < 0) return -1;
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  ++open_events;
  return descriptor;
}

}  // namespace

MoreDescriptors::MoreDescriptors() : before_(limit_of(RLIMIT_NOFILE)) {
  const rlimit all{before_.rlim_max, before_.rlim_max};
  setrlimit(RLIMIT_NOFILE, &all);
}

MoreDescriptors::~MoreDescriptors() { setrlimit(RLIMIT_NOFILE, &before_); }

std::unique_ptr<PerfRing> PerfRing::open(pid_t thread, perf_event_attr event, std::size_t size) {
  std::unique_ptr<PerfRing> ring(new PerfRing());
  ring->descriptor_ = open_event(thread, event);
  if (ring->descriptor_ < 0) return nullptr;
  size = std::max(size, page_size());
  void* pages = mmap(nullptr, page_size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->descriptor_, 0);
  if (pages == MAP_FAILED) return nullptr;
  ring->control_ = static_cast<perf_event_mmap_page*>(pages);
  ring->data_ = {static_cast<const char*>(pages) + page_size(), size};
  bytes_in_rings += page_size() + size;
  return ring;
}

std::size_t PerfRing::locked_bytes() { return bytes_in_rings; }

std::size_t PerfRing::lockable_bytes(std::size_t cores) {
  constexpr std::size_t granted_for_each_core = 516 << 10U;
  return cores * granted_for_each_core + std::min<rlim_t>(limit_of(RLIMIT_MEMLOCK).rlim_cur, UINT32_MAX);
}

PerfRing::~PerfRing() {
  close_event(second_descriptor_);
  if (control_ != nullptr) {
    munmap(control_, page_size() + data_.size());
    bytes_in_rings -= page_size() + data_.size();
  }
  close_event(descriptor_);
}

std::optional<std::uint64_t> PerfRing::add(pid_t thread, perf_event_attr event) {
  second_descriptor_ = open_event(thread, event);
  std::uint64_t id = 0;
  if (ioctl(second_descriptor_, PERF_EVENT_IOC_ID, &id) != 0 ||
      ioctl(second_descriptor_, PERF_EVENT_IOC_SET_OUTPUT, descriptor_) != 0)
    return std::nullopt;
  return id;
}

bool PerfRing::set_period(Event event, std::uint64_t period) const {
  return ioctl(event == Event::first ? descriptor_ : second_descriptor_, PERF_EVENT_IOC_PERIOD, &period) == 0;
}

double PerfRing::seconds() const {
  std::array<std::uint64_t, 2> nanoseconds{};
  return read(descriptor_, nanoseconds.data(), sizeof nanoseconds) > 0 ? static_cast<double>(nanoseconds[0]) / 1e9 : 0;
}

std::uint64_t PerfRing::head() const { return std::atomic_ref(control_->data_head).load(std::memory_order_acquire); }

PerfRing::Record PerfRing::record_at(std::uint64_t position, std::string* joined) const {
  Record record;
  std::memcpy(&record.header, &data_[position % data_.size()], sizeof record.header);
  const std::size_t size = record.header.size - sizeof record.header;
  record.body = data_.substr((position + sizeof record.header) % data_.size(), size);
  if (joined != nullptr && record.body.size() < size)
    record.body = joined->assign(record.body).append(data_.substr(0, size - record.body.size()));
  return record;
}

bool PerfRing::holds_exec() const {
  for (std::uint64_t position = control_->data_tail, end = head(); position < end;) {
    const Record record = record_at(position, nullptr);
    if (record.tells_of_exec()) return true;
    position += record.header.size;
  }
  return false;
}

void PerfRing::drain(const std::function<void(const Record&)>& take) {
  std::string joined;
  for (std::uint64_t tail = control_->data_tail, end = head(); tail < end;) {
    const Record record = record_at(tail, &joined);
    take(record);
    tail += record.header.size;
    std::atomic_ref(control_->data_tail).store(tail, std::memory_order_release);
  }
}

}  // namespace fprofdoctor::host

#endif
