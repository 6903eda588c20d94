import { realpath } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import type { Interim } from '#contract/bridge'
import type { CheckedInput, EndpointName, Output } from '#contract/index'
import { MarginError } from '#core/errors'
import type { Progress } from '#core/work'
import { checkEnding } from '#files/write/endings'
import { checkWritable, removeLeftovers } from '#files/write-safely'
import type { Library } from '#library/library'
import type { JobInput, JobName, JobOutput } from '#worker/jobs/index'
import { files } from '../file-handles'
import type { Interrupts } from '../jobs/job'
import { runJob } from '../jobs/run-job'
import type { Workspace } from '../jobs/workspace'
import { paths } from '../paths'
import { savePreferences, preferences } from '../preferences'
import { chooseSavePath } from '../window/dialogs'
import type { MainWindow } from '../window/main-window'

/**
 * Handlers run in the main process and must not block it, so they only look things up, ask the user and start
 * jobs.
 */
export type Handlers = {
  [Name in EndpointName]?: (
    input: CheckedInput<Name>,
    context: RequestContext
  ) => Output<Name> | Promise<Output<Name>>
}

/** Gives a handler access to the library, the window and the job processes, for the duration of one request. */
export class RequestContext {
  readonly library: Library
  readonly files = files

  constructor(
    readonly workspace: Workspace,
    readonly mainWindow: MainWindow,
    readonly interrupts: Interrupts,
    private readonly send: (interim: Interim) => void
  ) {
    this.library = workspace.library
  }

  /**
   * Runs a job in a utility process. Its progress and updates go to the window, and interrupting the request
   * interrupts the job.
   */
  run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    const request = { name, input, ...this.interrupts, onInterim: this.send }
    return runJob(this.workspace, request) as Promise<JobOutput<Name>>
  }

  report(progress: Progress): void {
    this.send({ progress })
  }

  /**
   * Asks where to save, and calls `write` with that path. `write` must use `writeSafely`. Returns the file's
   * name, or null if the user closes the dialog.
   */
  async saveFile(
    title: string,
    stem: string,
    { label, extension }: { label: string; extension: string },
    write: (path: string) => Promise<unknown>
  ): Promise<string | null> {
    const filters = [{ name: label, extensions: [extension] }]
    const path = await chooseSavePath(this.mainWindow.window, {
      title,
      name: `${stem}.${extension}`,
      filters
    })
    if (path === null) return null
    await this.checkNotOriginal(path)
    checkEnding(path, extension)
    const folder = dirname(path)
    await savePreferences({ writingIn: [...preferences.writingIn, folder] })
    try {
      await write(path)
      return basename(path)
    } finally {
      // A job that was killed could not remove its own temporary file.
      await removeLeftovers(folder)
      const { writingIn } = preferences
      await savePreferences({ writingIn: writingIn.toSpliced(writingIn.indexOf(folder), 1) })
    }
  }

  /**
   * Refuses to overwrite the library, or a file that a dataset was imported from. Such a file is recognised by
   * its name, since the library keeps no paths and the file may have been moved.
   */
  private async checkNotOriginal(path: string): Promise<void> {
    await checkWritable(path, { inputs: [paths.library] })
    const existingPath = await realpath(path).catch(() => null)
    if (!existingPath) return
    const { datasets } = this.library
    const dataset =
      datasets.nameOfDatasetReadFrom(basename(path)) ?? datasets.nameOfDatasetReadFrom(basename(existingPath))
    if (!dataset) return
    const message = `“${dataset}” was imported from a file of this name, and Margin never replaces your data. Choose a name other than “${basename(path)}”.`
    throw new MarginError('overwrites-input', message)
  }
}
