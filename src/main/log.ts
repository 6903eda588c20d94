import logger from 'electron-log/node'
import { version } from '../../package.json'
import { paths } from './paths'

logger.transports.console.level = false
logger.transports.file.resolvePathFn = () => paths.log
logger.transports.file.format = '{iso} {text}'

/**
 * Log only codes, endpoint names and stack frames. Never pass an error's message, or anything from the user's
 * data.
 */
export function log(line: string): void {
  logger.info(line)
}

export function logVersions(): void {
  log(`Margin ${version} on Electron ${process.versions.electron}, ${process.platform} ${process.arch}`)
}
