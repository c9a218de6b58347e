//! What one run's context has, and that it has nothing of another's.

use super::Bundle;
use crate::testing::Fixture;

/// A pipeline whose first stage has these inputs, with some files. Each file's text is `@` and its path.
fn pipeline(inputs: &str, files: &[&str]) -> Fixture {
    let files: String = files
        .iter()
        .map(|name| format!("//- {name}\n@{name}\n"))
        .collect();
    Fixture::new(&format!(
        "//- stages/01-a/CONTEXT.md\n## Inputs\n{inputs}\n## Outputs\n- `output/[client]-notes.md`
//- stages/02-b/CONTEXT.md\n## Inputs\n- `../01-a/output/[client]-notes.md`\n## Outputs\n- `output/[client]-offer.md`
//- stages/01-a/output/ames-notes.md\nNotes.\n//- stages/01-a/output/bell-notes.md\nNotes.\n{files}"
    ))
}

fn bundle(fixture: &Fixture, unit: &str, run: Option<&str>) -> Bundle {
    let workspace = fixture.workspace().in_run(run).unwrap();
    let unit = workspace.units().into_iter().find(|one| one.name() == unit);
    Bundle::of_unit(&workspace, &unit.unwrap())
}

fn given(bundle: &Bundle) -> Vec<&str> {
    let lines = bundle.text.lines();
    lines.filter_map(|line| line.strip_prefix('@')).collect()
}

/// Asserts that `ames` gets the files marked `+`, is told of those marked `?`, and hears nothing of those marked `-`.
#[track_caller]
fn expect(input: &str, marked: &[&str]) {
    let names: Vec<&str> = marked.iter().map(|name| &name[1..]).collect();
    let fixture = pipeline(&format!("- `../../{input}`"), &names);
    let bundle = bundle(&fixture, "01-a", Some("ames"));
    let mark = |name: &&str| {
        let is_told = |left: &String| {
            let (path, _) = left.rsplit_once(" (").unwrap();
            name.starts_with(path)
        };
        match (
            given(&bundle).contains(name),
            bundle.left_out.iter().any(is_told),
        ) {
            (true, _) => format!("+{name}"),
            (_, true) => format!("?{name}"),
            _ => format!("-{name}"),
        }
    };
    let found: Vec<String> = names.iter().map(mark).collect();
    assert_eq!(found, marked, "{:?}", bundle.left_out);
}

#[test]
fn a_blank_gives_the_runs_own_file_and_never_a_form_or_a_longer_name() {
    let others = [
        "-input/van-ames-call.md",
        "-input/ames-co-call.md",
        "-input/_template-call.md",
        "-input/TEMPLATE-call.md",
        "-input/[client]-call.md",
    ];
    expect("input/[client]-call.md", &others);
    expect(
        "input/[client]-call.md",
        &[&others[..], &["+input/Ames-call.md"]].concat(),
    );
    expect(
        "clients/[client]/brief.md",
        &[
            "+clients/ames/brief.md",
            "-clients/[client]/brief.md",
            "-clients/_template/brief.md",
            "-clients/bell/brief.md",
        ],
    );
}

#[test]
fn a_form_an_archive_and_a_copy_are_no_runs() {
    let fixture = pipeline(
        "- `../../clients/[client]/brief.md`",
        &[
            "clients/ames/brief.md",
            "clients/ames copy/brief.md",
            "clients/template/brief.md",
            "clients/new-client/brief.md",
            "clients/archive/cole/brief.md",
        ],
    );
    assert!(fixture.workspace().runs().names().eq(["ames", "bell"]));
}

#[test]
fn a_folder_gives_what_has_the_runs_name_and_says_what_is_in_doubt() {
    for folder in ["input/", "input/**/*.md"] {
        expect(
            folder,
            &[
                "+input/ames-call.md",
                "+input/Ames site visit.md",
                "+input/2027-01-03 ames.md",
                "+input/call with Ames.md",
                "+input/mail/ames-reply.md",
                "+input/ames/bell-referral.md",
                "+input/_template.md",
                "-input/bell-call.md",
                "-input/mail/bell-reply.md",
                "-input/cole-call.md",
                "-input/cole-email.md",
                "-input/dunn/photos.md",
                "?input/van-ames-call.md",
                "?input/van-ames-email.md",
                "?input/ames-ltd-contract.md",
                "?input/mary-ames.md",
                "?input/ames-vs-bell.md",
                "?input/Eden.md",
                "?input/mail/0412.md",
                "?input/archive/eden-call.md",
                "?input/ames-call (1).md",
            ],
        );
    }
}

#[test]
fn a_file_that_a_contract_names_is_for_every_run() {
    let files = ["input/ames-call.md", "input/rates.md"];
    let fixture = pipeline("- `../../input/`\n- `../../input/rates.md`", &files);
    let bundle = bundle(&fixture, "01-a", Some("ames"));
    assert_eq!((given(&bundle), bundle.left_out.len()), (files.into(), 0));
}

#[test]
fn a_folder_of_references_keeps_other_clients_out() {
    expect(
        "profiles/",
        &["+profiles/ames.md", "-profiles/bell.md", "?profiles/zed.md"],
    );
    expect(
        "shared/",
        &[
            "+shared/voice.md",
            "+shared/ames-brand.md",
            "?shared/bell-logo.md",
        ],
    );
}

#[test]
fn a_second_blank_gives_all_of_the_runs_own() {
    expect(
        "input/[date]-[client].md",
        &[
            "+input/2027-01-03-ames.md",
            "+input/2027-02-01-ames.md",
            "-input/2027-02-01-van-ames.md",
        ],
    );
    expect(
        "input/[client]-[kind].md",
        &[
            "+input/ames-call.md",
            "+input/ames-site-visit.md",
            "?input/ames-baker-call.md",
            "?input/ames-baker-price-list.md",
            "-input/cole-call.md",
        ],
    );
}

#[test]
fn another_word_for_the_blank_is_filled_by_the_same_run() {
    expect(
        "crm/[customer].md",
        &["+crm/ames.md", "-crm/bell.md", "-crm/zed.md"],
    );
    expect("crm/[customer].md", &["-crm/bell.md"]);
    expect("crm/[customer].md", &["-crm/zed.md"]);
    expect("crm/[client-name].md", &["-crm/zed.md"]);
    expect("brands/[brand].md", &["+brands/ours.md"]);
}

#[test]
fn a_new_clients_first_file_is_in_doubt() {
    expect(
        "input/",
        &[
            "+input/README.md",
            "+input/ames-call.md",
            "+input/ames-kitchen.md",
            "+input/ames-follow-up.md",
            "+input/ames-garden-plan.md",
            "-input/bell-garden-plan.md",
            "?input/ames-baker-email.md",
            "?input/cole/README.md",
        ],
    );
    expect("input/", &["+input/ames-call.md", "?input/ames-baker/a.md"]);
    expect("crm/", &["+crm/ames.md", "?crm/ames-baker.md"]);
}

#[test]
fn an_empty_input_is_named() {
    let fixture = pipeline("", &[]);
    std::fs::write(fixture.root.join("stages/01-a/output/ames-notes.md"), "\n").unwrap();
    assert_eq!(
        bundle(&fixture, "02-b", Some("ames")).notes,
        ["stages/01-a/output/ames-notes.md (it is empty)"]
    );
}

#[test]
fn size_chooses_nothing() {
    let files = [
        "recipes/bun.md",
        "recipes/pumpernickel.md",
        "a.md",
        "much-longer.md",
    ];
    let inputs = "- `../../recipes/<bread>.md`\n- `../../a.md` or `../../much-longer.md`";
    let fixture = pipeline(inputs, &files);
    assert_eq!(given(&bundle(&fixture, "01-a", Some("ames"))), ["a.md"]);
    assert_eq!(
        given(&bundle(&fixture, "01-a", Some("bun"))),
        ["recipes/bun.md", "a.md"]
    );
}

/// What `ames` is given of a file that is cited for `"[client]"`, and named again by a step.
fn portion(name: &str, text: &str) -> Option<String> {
    let inputs = format!("- `../../{name}` (\"[client]\")\n## Process\n1. Read `../../{name}`.");
    let fixture = pipeline(&inputs, &[]);
    std::fs::write(fixture.root.join(name), text).unwrap();
    let bundle = bundle(&fixture, "01-a", Some("ames"));
    let (_, part) = bundle.text.split_once(&format!("===== {name}"))?;
    Some(part.split_once('\n')?.1.to_owned())
}

#[test]
fn a_scope_gives_the_runs_entry_in_any_form() {
    for (text, expected) in [
        (
            "# Clients\n| No | Client | Sent by |\n|---|---|---|\n| 1 | Bell | Ames |\n| 2 | **Ames** | |\n| 3 | Ames Co | |\n",
            "| No | Client | Sent by |\n|---|---|---|\n| 2 | **Ames** | |\n",
        ),
        (
            "- Van Ames: 1\n- Ames: 2\n  - No nuts\n- Cole: 3\n  - Ames: a friend\n",
            "- Ames: 2\n  - No nuts\n",
        ),
        (
            "**Bell**: 1\n**Ames** (new): 2\nNo nuts.\n\n**Cole**: 3\n",
            "**Ames** (new): 2\nNo nuts.\n",
        ),
        (
            "**Ames**\n\n- No nuts\n\n**Cole**\n- No fish\n",
            "**Ames**\n\n- No nuts\n",
        ),
        (
            "## Client: Ames\n- Bell: a friend\n## Cole\n- Ames: a rival\n",
            "## Client: Ames\n- Bell: a friend\n",
        ),
        (
            "# Ames\nNo nuts.\n## Bell\nNo fish.\n",
            "# Ames\nNo nuts.\n",
        ),
        (
            "## Bell\n### Ames\nA rival.\n## Ames\nNo nuts.\n",
            "## Ames\nNo nuts.\n",
        ),
        (
            "**Ames**\nNo nuts.\n\nNo milk.\n\nCole: no fish.\n",
            "**Ames**\nNo nuts.\n\nNo milk.\n",
        ),
    ] {
        assert_eq!(portion("list.md", text).as_deref(), Some(expected));
    }
}

#[test]
fn a_scope_gives_the_runs_rows_of_a_csv_file() {
    for (text, expected) in [
        ("client,sum\nBell,1\nAmes,2\n", "client,sum\nAmes,2\n"),
        ("Bell,1\nAmes,2\n", "Ames,2\n"),
        ("by;client\nAmes;Bell\nJo;Ames\n", "by;client\nJo;Ames\n"),
        ("who,pipe\nAmes,5\"\nBell,2\"\n", "who,pipe\nAmes,5\"\n"),
        (
            "who,note\nBell,\"a\nAmes, a rival\"\nAmes,\"b\nc\"\n",
            "who,note\nAmes,\"b\nc\"\n",
        ),
    ] {
        assert_eq!(portion("list.csv", text).as_deref(), Some(expected));
    }
}

#[test]
fn a_scope_in_plain_words_gives_the_runs_entry() {
    for (words, expected) in [
        ("`@` the section for [client]", &["ames"][..]),
        ("`@` (only the [client] row)", &["ames"]),
        ("`@`: this client's row", &["ames"]),
        ("`@`, the client's section only", &["ames"]),
        ("`@` - the entry for this client", &["ames"]),
        ("The [client] row of `@`", &["ames"]),
        ("`@`#[client]", &["ames"]),
        ("`@` (put [client] in its title)", &["ames", "bell"]),
        ("`@`, and open with \"Dear [client],\"", &["ames", "bell"]),
        ("`@`, then write \"Offer for [client]\"", &["ames", "bell"]),
        ("`@`, and log `{\"to\": \"[client]\"}`", &["ames", "bell"]),
        (
            "`@`\n  a. Find a row\n  b. Log `to: \"[client]\"`",
            &["ames", "bell"],
        ),
        ("`@`, the lines\n  with \"Client: [client]\"", &["ames"]),
        ("`@`, starting with \"[client]\"", &["ames"]),
        ("`@`, the lines with \"Client: [client]\"", &["ames"]),
        ("`@`, where `name == \"[client]\"`", &["ames"]),
        ("`@`: each client's address", &["ames", "bell"]),
    ] {
        let fixture = pipeline(&format!("- {}", words.replace('@', "../../list.md")), &[]);
        let list = "## Ames\n@ames\n## Bell\n@bell\n";
        std::fs::write(fixture.root.join("list.md"), list).unwrap();
        let bundle = bundle(&fixture, "01-a", Some("ames"));
        assert_eq!(given(&bundle), expected, "{words}");
    }
}

#[test]
fn words_anywhere_in_a_row_ask_for_the_runs_entry_in_a_list_of_clients() {
    for (row, is_cut) in [
        ("- `@`, the section for the current client", true),
        ("- `@` - just the part about this client", true),
        ("- `@`, section `## [client]`", true),
        ("- `@` under the heading [Client Name]", true),
        ("- `@`: find the client and read only that section", true),
        ("- `@` (their section only; never the other clients)", true),
        ("- `@` -> [client]", true),
        ("- `@`, the part on this client, not all of it", true),
        ("- `@` (relevant client only)", true),
        ("- `@` (look up [client])", true),
        ("- `@`. Read only the section for this client.", true),
        ("- `@`\n  - only the section for [client]", true),
        ("- `@`\n## Process\n1. Read `@` (this client only).", true),
        ("| File | Why |\n|-|-|\n| `@` | this client's row |", true),
        ("| What | File |\n|-|-|\n| Their section | `@` |", true),
        ("- `@`, to compare this client with the rest", false),
        ("- `@`, the section of every client", false),
        ("- `@`, to find the rate for this client", false),
        ("- `@`: the full file; start at their section", false),
        ("- `@`, not only the part on this client", false),
        ("- `@` (never show it to the client; skip no part)", false),
        ("- `@`\n- The section that the client sent", false),
    ] {
        let fixture = pipeline(&row.replace('@', "../../list.md"), &[]);
        let for_ames = |text| {
            std::fs::write(fixture.root.join("list.md"), text).unwrap();
            given(&bundle(&fixture, "01-a", Some("ames"))).join(" ")
        };
        let expected = if is_cut { "ames" } else { "ames bell terms" };
        assert_eq!(for_ames(LIST), expected, "{row}");
        assert_eq!(for_ames("## Tone\n@tone\n"), "tone", "{row}");
    }
}

#[test]
fn a_section_holds_nothing_of_another_runs_entry() {
    let own = "## Ames\nNo nuts.\n";
    let (header, row) = ("| Client | Fee |\n|-|-|\n", "| Ames | 1 |\n");
    for (rest, kept) in [
        ("**Bell**\nNo fish.\n", ""),
        ("##Bell\nNo fish.\n", ""),
        ("Bell:\nNo fish.\n", ""),
        ("```\n## Bell\nNo fish.\n", "```\n"),
        (
            &format!("{header}| Bell | 2 |\n{row}| Dunn | 3 |\n"),
            &format!("{header}{row}"),
        ),
        ("**Bell**\nA rival.\n## Bell\n", "**Bell**\nA rival.\n"),
        ("Knows:\n- Bell\n- Jo\n", "Knows:\n- Bell\n- Jo\n"),
    ] {
        let found = portion("list.md", &format!("{own}{rest}"));
        assert_eq!(found, Some(format!("{own}{kept}")), "{rest}");
    }
}

#[test]
fn a_section_within_another_runs_goes_to_no_run() {
    assert_eq!(portion("list.md", "## Bell\n### Ames\nA rival.\n"), None);
}

#[test]
fn a_run_that_is_hidden_still_ends_an_entry() {
    let calls = Vec::from_iter((0..120).map(|at| format!("input/firm{at}-call.md")));
    let calls = Vec::from_iter(calls.iter().map(String::as_str));
    let inputs = "- `../../input/[client]-call.md`\n- `../../list.md` \"[client]\"";
    let fixture = pipeline(inputs, &calls);
    let list = "# Ames\n@ames\n## Firm99\n@firm\n";
    std::fs::write(fixture.root.join("list.md"), list).unwrap();
    let thinned = fixture.workspace().with_runs_of(&[], "ames").workspace;
    assert!(thinned.in_run(Some("firm99")).is_err());
    let bundle = Bundle::of_unit(&thinned.with_run(Some("ames")), &thinned.units()[0]);
    assert_eq!(given(&bundle), ["ames"]);
}

#[test]
fn a_clients_name_counts_where_it_is_joined_to_the_next_word() {
    expect(
        "shared/",
        &[
            "+shared/Ames's brief.md",
            "+shared/AmesContract.md",
            "+shared/Campbell.md",
            "+shared/bellows.md",
            "?shared/Bell's brief.md",
            "?shared/Bell’s rates.md",
            "?shared/BellContract.md",
            "?shared/bell2027.md",
            "?shared/VanAmes.md",
        ],
    );
    expect("input/", &["+input/ames-call.md", "?input/ames2-call.md"]);
}

#[test]
fn a_scope_that_is_not_found_gives_nothing() {
    for text in [
        "## Ames Co\nNo nuts.\n",
        "Ames pays 2, and Bell 1.\n",
        "| | Ames | Bell |\n|---|---|---|\n| Budget | 2 | 1 |\n",
    ] {
        assert_eq!(portion("list.md", text), None, "{text}");
    }
    assert_eq!(portion("list.json", "{\"ames\": 2, \"bell\": 1}"), None);
}

const STUDIO: &str = r#"
//- CLAUDE.md
| Task | Go to |
|---|---|
| Clients | `clients/CONTEXT.md` |
//- clients/CONTEXT.md
| Task | Load These |
|---|---|
| Call | `[client]/brief.md`, `../calls/`, `../forms/` |
| Bill | `../rates.md` "[payer]" |
| Write | `../forms/[type].md` |
//- clients/ames/brief.md
@ames's brief
//- clients/birch/brief.md
@birch's brief
//- clients/cole/notes.md
//- calls/ames.md
@ames's call
//- calls/birch.md
@birch's call
//- forms/letter.md
@letter
//- forms/offer.md
@offer
//- rates.md
## Mill
@mill's rate
## Dairy
@dairy's rate
"#;

#[test]
fn a_task_takes_the_run_that_is_named() {
    let fixture = Fixture::new(STUDIO);
    for (task, run, expected) in [
        (
            "Call",
            "ames",
            &["ames's brief", "ames's call", "letter", "offer"][..],
        ),
        ("Call", "cole", &["letter", "offer"]),
        ("Bill", "mill", &["mill's rate"]),
        ("Bill", "ames", &[]),
        ("Write", "offer", &["offer"]),
    ] {
        let bundle = bundle(&fixture, task, Some(run));
        let mut found = given(&bundle);
        found.sort_unstable();
        assert_eq!(found, expected, "{task} for {run}");
    }
}

#[test]
fn with_no_run_named_a_task_picks_none_and_lists_them() {
    let fixture = Fixture::new(STUDIO);
    let call = bundle(&fixture, "Call", None);
    assert_eq!(given(&call), ["letter", "offer"]);
    assert_eq!(call.runs, ["ames", "birch", "cole"]);
    let bill = bundle(&fixture, "Bill", None);
    assert!(given(&bill).is_empty());
    assert_eq!(bill.runs, ["Dairy", "Mill"]);
}

#[test]
fn a_folder_that_a_task_reads_beside_the_clients_is_no_client() {
    let studio = STUDIO.replace("../calls/", "calls/");
    let fixture = Fixture::new(&studio.replace("//- calls/", "//- clients/calls/"));
    assert_eq!(
        bundle(&fixture, "Call", None).runs,
        ["ames", "birch", "cole"]
    );
    let call = bundle(&fixture, "Call", Some("ames"));
    assert_eq!(
        given(&call),
        ["ames's brief", "ames's call", "letter", "offer"]
    );
}

const LIST: &str = "## Ames\n@ames\n## Bell\n@bell\n## Terms\n@terms\n";

#[test]
fn a_file_that_is_cited_for_the_run_is_cut_however_else_it_comes() {
    let cited = "`../../shared/list.md` \"[client]\"";
    for inputs in [
        format!("- {cited}, only if needed\n- `../../shared/`"),
        format!("- `../../shared/`\n- {cited}, only if needed"),
    ] {
        let fixture = pipeline(&inputs, &["shared/list.md"]);
        std::fs::write(fixture.root.join("shared/list.md"), LIST).unwrap();
        let bundle = bundle(&fixture, "01-a", Some("ames"));
        assert_eq!(given(&bundle), ["ames"], "{inputs}");
    }
}

#[test]
fn a_second_order_to_read_a_file_counts_too() {
    for (map, router, expected) in [
        ("", "\"[client]\"", &["ames"][..]),
        ("\"Terms\"", "\"[client]\"", &["ames"]),
        ("\"Terms\"", "\"Ames\"", &["ames", "terms"]),
        ("\"Terms\"", "", &["ames", "bell", "terms"]),
    ] {
        let fixture = pipeline("", &[]);
        for (name, text) in [
            ("CLAUDE.md", &*format!("Always read `list.md` {map}.")),
            ("CONTEXT.md", &format!("Always read `list.md` {router}.")),
            ("list.md", LIST),
        ] {
            std::fs::write(fixture.root.join(name), text).unwrap();
        }
        let bundle = bundle(&fixture, "01-a", Some("ames"));
        assert_eq!(given(&bundle), expected, "{map} {router}");
    }
}

#[test]
fn a_name_alone_never_gives_another_runs_file() {
    for (input, map) in [
        ("- `brief.md`", ""),
        ("", "Always read `brief.md` first."),
        (
            "- `../../notes/[client]/call.md`",
            "Always read `brief.md`.",
        ),
    ] {
        let fixture = pipeline(input, &["notes/bell/brief.md"]);
        std::fs::write(fixture.root.join("CLAUDE.md"), map).unwrap();
        let for_run = |run| given(&bundle(&fixture, "01-a", Some(run))).join(" ");
        assert_eq!(
            ["ames", "bell"].map(for_run),
            ["", "notes/bell/brief.md"],
            "{input} {map}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_a_runs_folder_to_a_shared_list_gives_only_the_runs_entry() {
    let inputs = "- `../../clients/[client]/list.md` \"[client]\"";
    let fixture = pipeline(inputs, &["clients/ames/a.md", "clients/bell/b.md"]);
    std::fs::write(
        fixture.root.join("all.md"),
        "## Ames\n@ames\n## Bell\n@bell\n",
    )
    .unwrap();
    std::os::unix::fs::symlink("../../all.md", fixture.root.join("clients/ames/list.md")).unwrap();
    assert_eq!(given(&bundle(&fixture, "01-a", Some("ames"))), ["ames"]);
}
