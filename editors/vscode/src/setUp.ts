// The command that asks a workspace's set-up questions and fills in the answers.

import * as vscode from "vscode";
import { makeChange } from "./makeChange";
import { plain } from "./messages";
import { chooseWorkspace, type Target } from "./prompts";
import type { Question } from "./protocol";
import type { Server } from "./server";
import type { Stages } from "./stages";

export async function setUp(server: Server, stages: Stages, target: Target): Promise<void> {
  const workspace = await chooseWorkspace(stages, target);
  if (workspace === undefined) {
    return;
  }
  const questions = await server.run("icm.questions", { uri: workspace.uri });
  if (questions.length === 0) {
    void vscode.window.showInformationMessage(`${workspace.name} is set up: no question is left.`);
    return;
  }
  const answers: Record<string, string> = {};
  for (const [index, question] of questions.entries()) {
    const answer = await ask(question, `Set up ${workspace.name} (${String(index + 1)} of ${String(questions.length)})`);
    // Escape stops the questions, and keeps what has been typed so far.
    if (answer === undefined) {
      break;
    }
    if (answer !== "") {
      answers[question.name] = answer;
    }
  }
  if (Object.keys(answers).length > 0) {
    await makeChange(server, "icm.setup", { uri: workspace.uri, answers });
  }
}

/** An empty answer leaves the question for later. */
async function ask({ name, question, isYesOrNo, files }: Question, title: string): Promise<string | undefined> {
  const text = plain(question ?? name);
  if (isYesOrNo) {
    const choices = [
      { label: "Yes", answer: "yes" },
      { label: "No", answer: "no" },
      { label: "Later", answer: "" },
    ];
    return (await vscode.window.showQuickPick(choices, { title, placeHolder: text, ignoreFocusOut: true }))?.answer;
  }
  const names = files.map((file) => vscode.workspace.asRelativePath(vscode.Uri.parse(file)));
  const placeHolder = `Goes into ${names.join(", ")}. Leave it empty to answer later.`;
  return (await vscode.window.showInputBox({ title, prompt: text, placeHolder, ignoreFocusOut: true }))?.trim();
}
