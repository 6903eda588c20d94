import type { Command } from 'commander'
import { fitModel } from '#core/pipeline/fit'
import { slowFitWarning } from '#core/pipeline/slow-fit'
import { readModelFile } from '#files/model-file/read-model-file'
import { addFitFlags, type FitFlags, withFitSession } from './fit-command'
import { warn } from './terminal'

export function addTrain(program: Command): void {
  addFitFlags(program.command('train').description('fit a model, and score it on rows that it has not seen'))
    .option('--continue <model>', 'start from an unfinished fit of the same rows')
    .action(train)
}

function train(file: string, flags: FitFlags & { continue?: string }): Promise<void> {
  return withFitSession(file, flags, async ({ data, settings, engine, work, deliver }) => {
    const model = await fitModel(data, settings, engine, work, {
      now: () => performance.now(),
      startFrom: flags.continue === undefined ? undefined : (await readModelFile(flags.continue)).model,
      beforeSolving: (problem) =>
        warn([slowFitWarning(problem, settings)].filter((warning) => warning !== null))
    })
    await deliver(model)
  })
}
