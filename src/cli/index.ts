// Parses and runs the subcommands, such as `margin train`. The executable is bin/margin.js, which opens the window
// instead if no subcommand is given.
import { Command, CommanderError } from 'commander'
import { MarginError } from '#core/errors'
import manifest from '../../package.json' with { type: 'json' }
import { addAuto } from './auto'
import { addExport } from './export'
import { addInspect } from './inspect'
import { addPredict } from './predict'
import { addPrepare } from './prepare'
import { explainOutputError, writeOutput } from './standard-output'
import { advice, tell } from './terminal'
import { addTrain } from './train'
import { addTune } from './tune'

const commandAdders = [addInspect, addPrepare, addTrain, addTune, addAuto, addPredict, addExport]

/** Exit codes. `failure` covers bad data, system errors and bugs. `usage` is a mistake in the command line. */
const EXIT = { failure: 1, usage: 2, interrupted: 130 }

function describeUnexpectedError(error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error)
  const isOutOfMemory = error instanceof RangeError && /alloca|memory/i.test(cause)
  if (isOutOfMemory) return 'There is not enough memory for this. Use fewer rows or columns.'
  return `Margin hit an unexpected error: ${cause}`
}

/** Prints the error and returns the exit code. */
function reportError(error: unknown): number {
  // Commander has already said what was wrong, or shown the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage
  if (!(error instanceof MarginError)) {
    tell(describeUnexpectedError(error))
    return EXIT.failure
  }
  tell(error.message + advice(error.extras.remedies))
  if (error.code === 'cancelled') return EXIT.interrupted
  return error.extras.usage ? EXIT.usage : EXIT.failure
}

// A closed pipe, as in `margin predict … | head`, is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : reportError(explainOutputError(error)))
)
// Ignores errors on stderr, as after a hang-up, so that the command can still finish or remove its output file.
process.stderr.on('error', () => undefined)

const program = new Command('margin')
  .usage('[file] | <command> [options]')
  .description(
    'Support vector machines for people with a table and a question.\nWithout a command, opens the window, at the import preview of the file if one is named.'
  )
  .configureOutput({ writeOut: writeOutput })
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride()
for (const addCommand of commandAdders) addCommand(program)

program.parseAsync(process.argv.slice(2), { from: 'user' }).catch((error: unknown) => {
  process.exitCode = reportError(error)
})
