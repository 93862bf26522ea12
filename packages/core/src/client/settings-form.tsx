import { type ReactNode, useId, useState } from 'react'
import { messages } from '../locales/index.ts'
import type { Text } from '../report.ts'
import type { Field } from '../settings-form/fields.ts'
import { type ClientContext, mountSlot } from './host.tsx'
import { useSay } from './locale.ts'
import { callRpc, RpcRefusal, useRpc } from './rpc.ts'
import { addStyles } from './styles.ts'

const STYLES = `
.lean-card.lean-settings { gap: 0; padding: 0; border: 0; background: none; }
.lean-settings h4 { margin: 0 0 4px; font-size: 14px; font-weight: 500; }
.lean-setting {
  display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 6px 16px; padding: 10px 0;
  border-bottom: 1px solid var(--dsw-alias-border-l2);
}
.lean-setting label { flex: 1 1 200px; }
.lean-setting label code { display: block; color: var(--dsw-alias-label-tertiary); }
.lean-card .lean-setting :is(input, select, textarea) { flex: 0 1 260px; box-sizing: border-box; }
.lean-setting textarea { field-sizing: content; max-height: 200px; resize: none; }
.lean-setting option { background: var(--dsw-alias-bg-layer-1); }
.lean-card .lean-setting [role='switch'] { width: 36px; padding: 2px; border: 0; border-radius: 10px; background: var(--dsw-alias-border-l3); }
.lean-card .lean-setting [aria-checked='true'] { background: var(--dsw-alias-brand-primary); }
.lean-setting [role='switch']::before { content: ''; display: block; width: 16px; height: 16px; border-radius: 50%; background: var(--dsw-alias-bg-layer-1); }
.lean-setting [aria-checked='true']::before { margin-left: auto; }
.lean-settings > .lean-row { margin-top: 12px; }
.lean-settings [role='alert'] { color: var(--dsw-alias-state-error-primary); white-space: pre-wrap; }
`

type Value = Field['value']

/** Puts the form that `serveSettingsForm` describes on the plugin's entry of the host's Plugins page. */
export function mountSettingsForm(ctx: ClientContext, plugin: string): void {
  function SettingsForm() {
    const say = useSay()
    const [saves, setSaves] = useState(0)
    const [entered, setEntered] = useState<Record<string, Value>>({})
    const [outcome, setOutcome] = useState<{ text: Text; failed?: true }>()
    const { value: fields, isOffline } = useRpc<Field[]>(ctx, plugin, 'settings', null, saves)
    if (!fields) return isOffline && <p>{say(messages.offline)}</p>

    async function submit(endpoint: string) {
      try {
        await callRpc(ctx, plugin, endpoint, entered)
        setEntered({})
        setSaves(saves + 1)
        setOutcome({ text: messages.saved })
      } catch (error) {
        setOutcome({ text: messages.notSaved(error instanceof RpcRefusal ? error.text : String(error)), failed: true })
      }
    }

    function enter(key: string, value: Value) {
      setEntered({ ...entered, [key]: value })
      setOutcome(undefined)
    }

    return (
      <form
        className="lean-card lean-settings"
        onSubmit={(event) => {
          event.preventDefault()
          void submit('save-settings')
        }}
      >
        <h4>{say(messages.settings)}</h4>
        {fields.map((field) => (
          <Setting
            key={field.key}
            field={field.key in entered ? { ...field, value: entered[field.key] ?? null } : field}
            onChange={(value) => enter(field.key, value)}
          />
        ))}
        <div className="lean-row">
          <button type="submit" disabled={Object.keys(entered).length === 0}>
            {say(messages.save)}
          </button>
          <button type="button" onClick={() => void submit('reset-settings')}>
            {say(messages.restoreDefaults)}
          </button>
          {outcome && <span role={outcome.failed ? 'alert' : 'status'}>{say(outcome.text)}</span>}
        </div>
      </form>
    )
  }

  addStyles(ctx, STYLES)
  mountSlot(ctx, { name: 'plugins.bundle.config', key: `@dsh-lean/${plugin}` }, SettingsForm)
}

interface SettingProps {
  field: Field
  onChange: (value: Value) => void
}

function Setting({ field, onChange }: SettingProps): ReactNode {
  const [say, id] = [useSay(), useId()]
  return (
    <div className="lean-setting">
      <label htmlFor={id}>
        {say(field.label)}
        <code>{field.key}</code>
      </label>
      <Control id={id} field={field} onChange={onChange} />
    </div>
  )
}

function Control({ id, field: { kind, value, choices = [] }, onChange }: SettingProps & { id: string }): ReactNode {
  const say = useSay()
  if (kind === 'switch') {
    return <button id={id} type="button" role="switch" aria-checked={value === true} onClick={() => onChange(!value)} />
  }
  if (kind === 'choice') {
    return (
      <select
        id={id}
        value={choices.indexOf(value)}
        onChange={({ target }) => onChange(choices[target.selectedIndex] ?? null)}
      >
        {choices.map((choice, index) => (
          <option key={index} value={index}>
            {say(nameOf(choice))}
          </option>
        ))}
      </select>
    )
  }
  const text = {
    id,
    value: String(value ?? ''),
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  }
  if (kind === 'number') return <input type="number" step="any" {...text} />
  return (
    <textarea
      rows={1}
      spellCheck={false}
      placeholder={kind === 'list' ? say(messages.onePerLine) : undefined}
      {...text}
    />
  )
}

function nameOf(choice: Value): Text {
  if (typeof choice === 'boolean') return choice ? messages.on : messages.off
  return choice === null ? messages.notSet : String(choice)
}
