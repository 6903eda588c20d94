// The `margin train` command.
import type { Command } from 'commander'
import { readModelFile } from '#files/model-file/read-model-file'
import { trainModel } from '#operations/train'
import { describeSlowFit } from '#presentation/fit-notes'
import { withFitSession } from './fit-command'
import { addFitFlags, type FitFlags } from './fit-flags'
import { warn } from './terminal'
import { unusualOutput } from './unusual-output'

export function addTrain(program: Command): void {
  addFitFlags(program.command('train').description('fit a model, and score it on rows that it has not seen'))
    .option('--continue <model>', 'start from an unfinished fit of the same rows')
    .action(train)
}

function train(files: string[], flags: FitFlags & { continue?: string }): Promise<void> {
  return withFitSession(files, flags, async ({ data, settings, engine, work, deliver }) => {
    const unfinished = flags.continue === undefined ? null : await readModelFile(flags.continue)
    const model = await trainModel(
      data,
      settings,
      { engine, work },
      {
        startFrom: unfinished?.model,
        onSlowFit: (slowFit) => warn([describeSlowFit(slowFit)])
      }
    )
    await deliver(model, await unusualOutput(model, data.table, { everyRow: flags.json }, work))
  })
}
