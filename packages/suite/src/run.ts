import { x } from 'tinyexec'

/** Runs a program found on the PATH, `.cmd` shims included, and returns its standard output. Throws if it fails. */
export async function run(
  cwd: string,
  [program, ...args]: [string, ...string[]],
  env: NodeJS.ProcessEnv = process.env,
): Promise<string> {
  const { exitCode, stdout, stderr } = await x(program, args, {
    nodePath: false,
    inheritEnv: false,
    nodeOptions: { cwd, env },
  })
  if (exitCode !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout
}
