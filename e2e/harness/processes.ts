import { isRunning } from '#files/is-running'

export { isRunning }

/** Kills a process of the app under test, which may have ended already. */
export function killProcess(pid: number): void {
  if (isRunning(pid)) process.kill(pid, 'SIGKILL')
}
