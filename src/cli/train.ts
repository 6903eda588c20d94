import type { Command } from 'commander'
import { fitModel } from '#core/model/fit'
import { slowFitWarning } from '#core/model/slow-fit'
import { readModelFile } from '#files/model-file/read-model-file'
import { addFitFlags, type FitFlags, withFitSession } from './fit-command'
import { modelJson, modelText } from './model-output'
import { print, printable, warn } from './terminal'

export function addTrain(program: Command): void {
  addFitFlags(program.command('train').description('fit a model, and score it on rows that it has not seen'))
    .option('--continue <model>', 'start from an unfinished fit of the same rows')
    .action(train)
}

function train(file: string, flags: FitFlags & { continue?: string }): Promise<void> {
  return withFitSession(file, flags, async ({ data, settings, engine, work, warnings, save }) => {
    const model = await fitModel(data, settings, engine, work, {
      now: () => performance.now(),
      startFrom: flags.continue === undefined ? undefined : (await readModelFile(flags.continue)).model,
      beforeSolving: (problem) =>
        warn([slowFitWarning(problem, settings)].filter((warning) => warning !== null))
    })
    warn(model.warnings)
    await save(model)
    const allWarnings = [...warnings, ...model.warnings].map(({ code, message }) => ({ code, message }))
    print(
      flags.json
        ? JSON.stringify({ ...modelJson(model), holdout: null, crossValidation: null, warnings: allWarnings })
        : printable(modelText(model, []))
    )
  })
}
