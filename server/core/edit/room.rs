//! A new room, and the row that routes to it.

use super::dialect::{table_row, title_of};
use super::{Plan, regenerate_adapters};
use crate::error::Result;
use crate::model::CONTEXT;
use crate::reading::{Column, Place};
use crate::syntax::Table;
use crate::workspace::{Source, Workspace};
use crate::{path, refuse};

/// The room lies beside the map or router that gets its route.
pub fn add_room(workspace: &Workspace, router: &Source, name: &str) -> Result<Plan> {
    let name = super::stages::slug(name, &[])?;
    let home = if router.folder().ends_with(".claude") {
        workspace.root()
    } else {
        router.folder()
    };
    if let Some(taken) = workspace.files.listing(home).ignoring_case(&name).next() {
        refuse!(
            "`{}` already exists; choose another name",
            workspace.show(&home.join(&*taken.name))
        );
    }
    let (file, title) = (home.join(&name).join(CONTEXT), title_of(&name));
    let text = format!(
        "# {title}\n\nSay here what work is done in this room.\n\n## What to load\n\n| Task | Load these | Skip these |\n|---|---|---|\n"
    );
    let mut plan = Plan::creating(&file, text.replace('\n', router.line_end()));
    let route = format!("`{}`", path::relative(router.folder(), &file));
    match router
        .outline()
        .tables()
        .find_map(|table| row_for(router, table, &title, &route))
    {
        Some((offset, row)) => plan.insert_below(&router.document, offset, &row),
        None => plan.merge(Plan::appending(
            &router.document,
            &format!("| Task | Go to |\n|---|---|\n| {title} | {route} |"),
        )),
    }
    regenerate_adapters(workspace, &mut plan);
    plan.open = Some(file);
    Ok(plan.titled(format!("Add the room `{name}`")))
}

/// Where a table of routes ends, and the new row in its columns.
fn row_for(router: &Source, table: &Table, title: &str, route: &str) -> Option<(usize, String)> {
    let columns = router.columns(table, Place::Prose);
    let place_of = |wanted| columns.iter().position(|column| *column == wanted);
    let mut cells = vec![""; columns.len()];
    cells[place_of(Column::Task)?] = title;
    cells[place_of(Column::Paths(Place::Routes))?] = route;
    Some((table.rows.last()?.span.end, table_row(cells)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_room_joins_the_table_of_routes_and_takes_no_name_twice() {
        let fixture = Fixture::new(
            "//- CLAUDE.md\n| Task | Go to | Notes |\n|-|-|-|\n| Bake | `kitchen/` | Hot |\n//- kitchen/CONTEXT.md",
        );
        let workspace = fixture.workspace();
        let map = workspace.routers().next().unwrap();
        assert!(add_room(&workspace, map, "Kitchen").is_err());
        fixture.apply(&add_room(&workspace, map, "Front shop").unwrap());
        assert!(
            fixture
                .read("CLAUDE.md")
                .ends_with("| Hot |\n| Front shop | `front-shop/CONTEXT.md` |  |\n")
        );
        assert_eq!(fixture.workspace().rooms().len(), 2);
        assert_eq!(fixture.alarms(), [""; 0]);
    }
}
