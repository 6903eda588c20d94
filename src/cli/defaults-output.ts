// The defaults that Margin chose, as the fitting commands print them. docs/reference/json.md describes the JSON.
import type { DecidedSettings } from '#core/defaults/decide'
import type { Reason } from '#core/defaults/reason'
import type { Warning } from '#core/errors'
import type { FitSettings } from '#core/settings/settings'
import type { WarningCode } from '#core/warning-codes'
import { flagsFor } from '#operations/settings-flags'
import { describeDefaults, reasonsThatHold } from '#presentation/defaults'
import type { Line } from './model-output'
import { advice } from './terminal'

/** The defaults that exclude rows or columns are printed as warnings, so that they appear in a script's log. */
const warningCodes: Partial<Record<Reason['code'], WarningCode>> = {
  leak: 'give-away',
  extremes: 'extreme-target',
  'left-out': 'unused-columns'
}

/** Formats the defaults for output. `fitted` holds the model's final settings, which a search may have changed. */
export function defaultsOutput(
  decided: DecidedSettings,
  fitted: FitSettings
): { warnings: Warning[]; lines: Line[]; json: object[] } {
  const defaults = describeDefaults({ settings: fitted, reasons: reasonsThatHold(decided, fitted) })
  const warnings = defaults.flatMap((description) => {
    const code = warningCodes[description.code]
    return code ? [{ ...description, code, isOtherWay: true }] : []
  })
  const lines = defaults
    .filter(({ code }) => !warningCodes[code])
    .map(({ message, remedies }, index): Line => [
      index === 0 ? 'Defaults' : '',
      message + advice(remedies, 'For the other way, add')
    ])
  const json = defaults.map(({ code, message, remedies }) => ({
    code,
    message,
    otherwise: remedies.flatMap(({ change }) => flagsFor(change))
  }))
  return { warnings, lines, json }
}
