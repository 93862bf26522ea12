// Runs in the working directory, with the action's inputs as its arguments. What it prints goes to the model.
import { existsSync, readFileSync } from 'node:fs'

const path = process.argv[2]
const result = existsSync(path)
  ? { lines: readFileSync(path, 'utf8').trimEnd().split('\n').length }
  : { error: `there is no ${path}` }
console.log(JSON.stringify(result))
