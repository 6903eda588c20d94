import { resolve } from 'node:path'
import { app } from 'electron'
import { removeLeftovers } from '#files/write-safely'
import { traceOf } from '#contract/failure'
import { forgetPastedText } from './file-handles'
import { Router } from './app/router'
import { LibraryManager } from './library/library-manager'
import { log, logVersions } from './log'
import { paths } from './paths'
import { prefer, preferences } from './preferences'
import { quitWithCare, quitWithoutLock, surviveCrashes } from './app/lifecycle'
import { MainWindow } from './window/main-window'
import { installMenu } from './app/menu'
import { secureApp, servePage } from './window/security'

/** The file named on the command line. Outside a package, the app's own folder comes before it. */
function fileArgument(): string | null {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'))
  const file = words.at(process.defaultApp ? 1 : 0)
  return file === undefined ? null : resolve(file)
}

async function clearAfterLastRun(): Promise<void> {
  await Promise.all([forgetPastedText(), ...[paths.data, ...preferences.writingIn].map(removeLeftovers)])
  if (preferences.writingIn.length > 0) await prefer({ writingIn: [] })
}

async function start(): Promise<MainWindow> {
  logVersions()
  secureApp()
  await Promise.all([app.whenReady(), clearAfterLastRun()])
  servePage()
  const shell = new MainWindow()
  const manager = new LibraryManager(shell)
  const router = new Router(shell, manager)
  shell.onRecentFilesChange = () => installMenu(shell, manager)
  shell.onPageGone(() => router.cancelAll())
  installMenu(shell, manager)
  quitWithCare(shell, router, manager)
  surviveCrashes(shell)
  shell.load()
  return shell
}

const file = fileArgument()
// A second launch hands its file to the first, so that one process alone writes to a library.
if (app.requestSingleInstanceLock({ file })) {
  process.on('uncaughtException', (error) => log(`Uncaught: ${traceOf(error)}`))
  process.on('unhandledRejection', (error) => log(`Unhandled: ${traceOf(error)}`))
  const started = start()
  const show = async (path: unknown): Promise<void> => {
    const shell = await started
    shell.bringForward()
    if (typeof path === 'string') await shell.openFile(path)
  }
  app.on('second-instance', (_event, _words, _folder, data) => {
    show((data as { file?: unknown } | null)?.file)
  })
  app.on('open-file', (event, path) => {
    event.preventDefault()
    void show(path)
  })
  void show(file)
} else {
  void quitWithoutLock()
}
