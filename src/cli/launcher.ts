// The command's end of the channel to its launcher, bin/subcommand.js. The command also runs without one.

/** The width of the terminal that shows standard error, or null if it goes to a file or a pipe. */
export const terminalWidth = process.env.MARGIN_TERMINAL_WIDTH
  ? Number(process.env.MARGIN_TERMINAL_WIDTH)
  : null

/** Calls `listener` when one of these signals arrives, whether from the system or from the launcher. */
export function onSignals(signals: string[], listener: () => void): void {
  for (const signal of signals) process.on(signal, listener)
  process.on('message', (signal: string) => {
    if (signals.includes(signal)) listener()
  })
  // Listening would otherwise keep the process alive.
  process.channel?.unref()
}

/** True if the launcher was killed, so that nobody waits for the result. */
export const isOrphaned = (): boolean => process.connected === false
