import { existsSync, readFileSync } from 'node:fs'

/** A process that has ended, but that nobody has waited for yet, is not running. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0)
    return !existsSync('/proc') || !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'))
  } catch {
    return false
  }
}

/** Kills a process of the app under test, which may have ended already. */
export function killProcess(pid: number): void {
  if (isRunning(pid)) process.kill(pid, 'SIGKILL')
}
