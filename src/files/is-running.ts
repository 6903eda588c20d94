import { readFileSync } from 'node:fs'

/** True if a process exists. A zombie, which has ended but has not been waited for, does not count. */
export function isRunning(pid: number): boolean {
  try {
    // Signal 0 sends nothing, but throws if there is no such process.
    process.kill(pid, 0)
    if (process.platform !== 'linux') return true
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'))
  } catch (error) {
    // EPERM means that the process exists, but belongs to another user.
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
